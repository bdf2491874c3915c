# wordwell beside a classifier that gets its vectors from it.
#
#   docker compose -f docker/compose.yaml up --build
#   curl localhost:8000 -d 'Boil the rice, then add butter and salt.'
name: wordwell

services:
  wordwell:
    build: ..
    image: wordwell
    # To serve your own models instead of the starter, add the volume `/path/to/models:/models:ro`.
    volumes:
      - cache:/cache
      - data:/data
    ports:
      - 127.0.0.1:8080:8080
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped
    stop_grace_period: 30s

  classifier:
    image: python:3.13-slim
    command: [python, /app/classifier.py, /weights/weights.json]
    environment:
      WORDWELL_URL: http://wordwell:8080
      HOST: 0.0.0.0
      PORT: "8000"
    volumes:
      - ./classifier:/app:ro
      - weights:/weights
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      wordwell:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    init: true
    restart: unless-stopped

volumes:
  cache:
  data:
  weights:
