# One machine, each role in a container. docs/operating.md has the steps.
name: memsteward

x-settings: &settings
  DATABASE_URL: postgresql://memsteward:${DATABASE_PASSWORD:?Run deploy/make-env first}@postgres/memsteward
  REDIS_URL: redis://:${REDIS_PASSWORD:?Run deploy/make-env first}@redis:6379/0
  # A proxy on the host arrives from the gateway of the network below.
  FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.30.83.1}
  # .env also holds the admin's password, which no role but `admin` may see.
  DATABASE_ADMIN_PASSWORD: ""

x-role: &role
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment: *settings
  volumes:
    - files:/var/lib/memsteward/files
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # Longer than MEMSTEWARD_SHUTDOWN_SECONDS.
  stop_grace_period: 30s
  depends_on:
    admin:
      condition: service_completed_successfully

services:
  web:
    <<: *role
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *role
    command: [worker]

  beat:
    <<: *role
    command: [beat]

  # It migrates before the others start. For any other command: docker compose run --rm admin COMMAND
  admin:
    <<: *role
    command: [migrate]
    environment:
      <<: *settings
      DATABASE_ADMIN_URL: postgresql://postgres:${DATABASE_ADMIN_PASSWORD:?Run deploy/make-env first}@postgres/memsteward
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy

  postgres:
    image: pgvector/pgvector:pg18
    # A statement, and the error of one, can quote people's words.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_min_messages=log, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_DB: memsteward
      POSTGRES_PASSWORD: ${DATABASE_ADMIN_PASSWORD}
      DATABASE_PASSWORD: ${DATABASE_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
      - ./serving-role.sql:/docker-entrypoint-initdb.d/serving-role.sql:ro
    shm_size: 256mb
    healthcheck:
      # Over TCP, because the server that runs the first script listens on a socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 2s
      retries: 60
    restart: unless-stopped

  redis:
    image: redis:8
    # It only wakes workers and counts, so it keeps nothing on disk.
    command: [redis-server, --save, "", --appendonly, "no", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 60
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: 172.30.83.0/24
          gateway: 172.30.83.1

volumes:
  files:
  postgres:
