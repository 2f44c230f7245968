services:
  polypspot:
    build: .
    restart: unless-stopped
    environment:
      DATABASE_URL: postgres://polypspot:${POSTGRES_PASSWORD:?set it in .env, in letters and digits}@postgres/polypspot
      REDIS_URL: redis://redis
      POLYPSPOT_URL: ${POLYPSPOT_URL:-http://localhost:8000}
    ports: ["127.0.0.1:8000:8000"]
    volumes: [data:/data]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: polypspot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, polypspot]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
volumes:
  data:
  postgres:
