ARG BASE_IMAGE=node:24-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /opt/wordwell
COPY package.json package-lock.json ./
# Native packages ship their binaries ready made, so no install script has to run.
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -rf src scripts tsconfig*.json package-lock.json

FROM ${BASE_IMAGE}
COPY --from=build /opt/wordwell /opt/wordwell
RUN chmod +x /opt/wordwell/dist/cli/main.js \
  && ln -s /opt/wordwell/dist/cli/main.js /usr/local/bin/wordwell \
  && install -d -o 1000 -g 0 -m 775 /cache /data

# Nothing is written outside the two volumes, so the root file system can be read-only.
ENV NODE_ENV=production \
  TMPDIR=/cache \
  WORDWELL_CACHE_DIR=/cache \
  WORDWELL_DATA_DIR=/data \
  WORDWELL_HOST=0.0.0.0 \
  WORDWELL_PORT=8080
VOLUME ["/cache", "/data"]
# A bare `serve` takes ./models, which is /models here, or the starter if nothing is mounted there.
WORKDIR /
USER 1000:1000
EXPOSE 8080

# Readiness, so that what waits for a healthy container can use it at once. A first import may take minutes.
HEALTHCHECK --interval=5s --timeout=5s --start-period=15m \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.WORDWELL_PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]

ENTRYPOINT ["wordwell"]
CMD ["serve"]
