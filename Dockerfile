FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/turnkeeper \
 && /opt/turnkeeper/bin/pip install --no-cache-dir -c requirements.lock .

FROM python:3.11-slim
RUN useradd --system --uid 10001 turnkeeper \
 && install -d -o turnkeeper -m 700 /data
COPY --from=build /opt/turnkeeper /opt/turnkeeper
ENV PATH=/opt/turnkeeper/bin:$PATH TURNKEEPER_DATA=/data PYTHONUNBUFFERED=1
USER turnkeeper
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --start-period=60s CMD ["turnkeeper", "health"]
ENTRYPOINT ["turnkeeper"]
CMD ["run"]
