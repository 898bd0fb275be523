name: mpt-studio

x-studio: &studio
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://mpt:${POSTGRES_PASSWORD:?Set it as docs/operations.md shows}@database/mpt
    CELERY_BROKER_URL: redis://broker/0
    MPT_SECRET_KEY: ${MPT_SECRET_KEY:?Set it as docs/operations.md shows}
    # The health check asks for 127.0.0.1, so any names that you give are added to the usual ones.
    MPT_ALLOWED_HOSTS: "127.0.0.1,localhost,[::1],${MPT_ALLOWED_HOSTS:-}"
    # A proxy on the host arrives from Docker's own network. The port is open on loopback alone.
    MPT_TRUSTED_PROXY: "${MPT_TRUSTED_PROXY:-*}"
    # These are passed on if they are set.
    MPT_OLD_SECRET_KEY:
    MPT_PUBLIC_URL:
    MPT_OIDC_ISSUER:
    MPT_OIDC_CLIENT_ID:
    MPT_OIDC_CLIENT_SECRET:
    MPT_OIDC_NAME:
    MPT_LOCAL_SIGN_IN:
    MPT_EMAIL_URL:
    MPT_EMAIL_FROM:
    MPT_WORKER_TIMEOUT:
    MPT_EMBEDDING_MODEL:
    MPT_MAX_UPLOAD_MB:
    MPT_TIME_ZONE:
    MPT_DEBUG:
    MPT_API_REQUESTS_PER_MINUTE:
    MPT_API_HEAVY_REQUESTS_PER_MINUTE:
    MPT_API_MAX_BODY_BYTES:
    MPT_API_MAX_BATCH:
    MPT_API_CLUSTER_DELAY_SECONDS:
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_started }

services:
  web:
    <<: *studio
    command: serve --host 0.0.0.0 --no-worker
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["first-password:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
  worker:
    <<: *studio
    command: worker
  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: mpt
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mpt]
      interval: 2s
      retries: 30
  broker:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save ""

volumes:
  database:
  first-password:
