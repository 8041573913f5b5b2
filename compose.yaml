# Needs POSTGRES_PASSWORD and SECRET_KEY in .env, where any other setting may go too. See docs/deployment.md.
services:
  hookwell:
    build: .
    env_file: .env
    environment:
      HOST: 0.0.0.0
      PORT: 3000
      DATABASE_URL: postgresql://hookwell:${POSTGRES_PASSWORD:?Set it in .env}@postgres/hookwell
      SECRET_KEY: ${SECRET_KEY:?Set it in .env}
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - node
        - --eval
        - "fetch('http://127.0.0.1:3000/api/v1/health').then((response) => process.exit(Number(!response.ok)))"
    # A stop waits for the requests in flight, each for up to two minutes.
    stop_grace_period: 135s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: hookwell
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username hookwell
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
