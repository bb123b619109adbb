# Postgres, a server and two workers. docs/deployment.md says how to start them.
name: weir

x-weir: &weir
  build: ..
  restart: unless-stopped
  # Longer than --grace, so that steps in flight finish.
  stop_grace_period: 40s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Any other WEIR_ variable in this file reaches all three.
  env_file: .env
  environment:
    WEIR_DB: postgres://weir@postgres/weir?sslmode=disable
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    WEIR_KEY: ${WEIR_KEY:?set it in deploy/.env, and keep a copy}
    WEIR_PUBLIC_URL: ${WEIR_PUBLIC_URL:-http://localhost:8080}
  depends_on:
    postgres: {condition: service_healthy}

services:
  server:
    <<: *weir
    ports: ["127.0.0.1:8080:8080"]

  worker:
    <<: *weir
    command: [worker]
    deploy: {replicas: 2}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: weir
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the socket answers while the database is still being made.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=weir]
      interval: 2s
      retries: 30

volumes:
  postgres:
