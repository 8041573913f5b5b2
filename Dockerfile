FROM node:26-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
# The image holds what the npm package holds, with the lock file's versions of its dependencies.
RUN npm pack --pack-destination /tmp \
  && tar -xzf /tmp/hookwell-*.tgz -C /tmp \
  && cp package-lock.json /tmp/package/ \
  && cd /tmp/package \
  && npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:26-slim
ENV NODE_ENV=production HOST=0.0.0.0 NODE_OPTIONS=--max-semi-space-size=32
WORKDIR /app
COPY --from=build /tmp/package ./
COPY --chmod=755 scripts/container-entry.sh /usr/local/bin/hookwell
USER node
EXPOSE 3000
ENTRYPOINT ["hookwell"]
CMD ["start"]
