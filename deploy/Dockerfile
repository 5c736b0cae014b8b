# From the repository's root: docker build -f deploy/Dockerfile -t memsteward .
# The image holds the embedding model, so a container needs no network but PostgreSQL and Redis.
FROM python:3.11-slim AS build
RUN python -m venv /opt/memsteward
WORKDIR /source
COPY . .
RUN /opt/memsteward/bin/pip install --no-cache-dir -c constraints.txt .
RUN /opt/memsteward/bin/python -P -m memory.embedding.download /opt/model

FROM python:3.11-slim
# A named volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home --home-dir /var/lib/memsteward memsteward \
    && install -d -m 0700 -o memsteward -g memsteward /var/lib/memsteward/files
COPY --from=build /opt/memsteward /opt/memsteward
COPY --from=build /opt/model /opt/model
ENV PATH=/opt/memsteward/bin:$PATH \
    MEMSTEWARD_HOME=/var/lib/memsteward \
    MEMSTEWARD_MODEL_DIR=/opt/model
USER 10001
WORKDIR /var/lib/memsteward
EXPOSE 8000
ENTRYPOINT ["memsteward"]
CMD ["web", "--host", "0.0.0.0", "--port", "8000"]
