# akin beside PostgreSQL, with an index that follows a table. See docs/install.md.
name: akin

services:
  akin:
    build: {context: ../.., dockerfile: deploy/container/Dockerfile}
    depends_on:
      postgres: {condition: service_healthy}
    ports: ["127.0.0.1:7411:7411"]
    secrets: [database_password, token]
    volumes:
      - indexes:/var/lib/akin
      - ./akin.yaml:/etc/akin/akin.yaml:ro
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 15s
    restart: unless-stopped

  postgres:
    image: docker.io/library/postgres:17
    environment:
      POSTGRES_USER: akin
      POSTGRES_PASSWORD_FILE: /run/secrets/database_password
    secrets: [database_password]
    volumes:
      - database:/var/lib/postgresql/data
      - ./addresses.sql:/docker-entrypoint-initdb.d/addresses.sql:ro
      - ../../examples/addresses.csv:/addresses.csv:ro
    healthcheck:
      # Over TCP, which opens only when the table has been loaded.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, akin]
      interval: 2s
      retries: 60
    restart: unless-stopped

secrets:
  database_password: {environment: DATABASE_PASSWORD}
  token: {environment: AKIN_TOKEN}

volumes:
  database:
  indexes:
