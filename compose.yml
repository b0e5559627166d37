# The bot with PostgreSQL. Put POSTGRES_PASSWORD, and any ONRECORD_* setting, in .env.
services:
  onrecord:
    build: .
    restart: unless-stopped
    env_file:
      - path: .env
        required: false
    environment:
      ONRECORD_DATA_DIR: /data
      ONRECORD_DATABASE_URL: postgresql://onrecord@postgres/onrecord
      # Apart from the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    ports:
      # For a proxy on this machine, which adds TLS.
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: onrecord
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: the server that only initialises the database listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=onrecord]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
