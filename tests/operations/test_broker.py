import redis

from memsteward.celery import app


def test_a_worker_keeps_its_slot_if_redis_dies_before_an_acknowledgement(monkeypatch):
    def refuse(*_, **__):
        raise redis.ConnectionError

    with app.connection_for_read() as connection, connection.SimpleQueue("outage") as queue:
        queue.channel.basic_qos(prefetch_count=1)
        queue.put({})
        message = queue.get_nowait()
        assert not queue.channel.qos.can_consume()
        with monkeypatch.context() as patch:
            patch.setattr(redis.connection.AbstractConnection, "send_packed_command", refuse)
            message.ack()
        assert queue.channel.qos.can_consume()
