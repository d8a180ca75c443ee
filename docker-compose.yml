# `docker compose up` needs no edits. Settings go in .env; see .env.example and docs/deploy.md.
name: bursar

services:
  app:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    ports:
      - "127.0.0.1:${BURSAR_PORT:-3100}:3100"
    environment:
      DATABASE_URL: postgres://bursar@localhost/bursar?host=/run/postgresql
      BURSAR_PUBLIC_URL: ${BURSAR_PUBLIC_URL:-http://localhost:${BURSAR_PORT:-3100}}
      BURSAR_SECRET_KEY: ${BURSAR_SECRET_KEY:-}
      BURSAR_PROVIDER: ${BURSAR_PROVIDER:-}
      BURSAR_MODEL: ${BURSAR_MODEL:-}
      BURSAR_BASE_URL: ${BURSAR_BASE_URL:-}
      BURSAR_CONTEXT_TOKENS: ${BURSAR_CONTEXT_TOKENS:-}
      BURSAR_LOCAL_MODEL_URLS: ${BURSAR_LOCAL_MODEL_URLS:-http://ollama:11434,http://host.docker.internal:11434,http://host.docker.internal:1234}
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
      OPENAI_API_KEY: ${OPENAI_API_KEY:-}
      GEMINI_API_KEY: ${GEMINI_API_KEY:-}
      OPENROUTER_API_KEY: ${OPENROUTER_API_KEY:-}
      BURSAR_API_KEY: ${BURSAR_API_KEY:-}
      BURSAR_LOG: ${BURSAR_LOG:-}
      BURSAR_LOG_FORMAT: ${BURSAR_LOG_FORMAT:-}
    extra_hosts:
      - host.docker.internal:host-gateway
    volumes:
      # Holds the secret key, which must outlive the image.
      - data:/data
      - postgres-socket:/run/postgresql
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # It has no network, only a socket shared with Bursar, so there is no default password to guess.
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    network_mode: none
    environment:
      POSTGRES_USER: bursar
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - postgres:/var/lib/postgresql/data
      - postgres-socket:/run/postgresql
    healthcheck:
      # Over TCP, because the socket also answers while the first start is still setting up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=bursar]
      interval: 2s
      retries: 60

  # A local model: docker compose --profile ollama up
  ollama:
    image: ollama/ollama
    profiles: [ollama]
    restart: unless-stopped
    volumes:
      - ollama:/root/.ollama

volumes:
  data:
  postgres:
  postgres-socket:
  ollama:
