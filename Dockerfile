FROM python:3.13-slim-trixie AS build
WORKDIR /src
COPY . .
# The image needs no pip of its own.
RUN python -m venv --without-pip /opt/ingo \
    && pip --python /opt/ingo/bin/python install --no-cache-dir --constraint constraints.txt .
# Fetch and convert the encoder now, so that the container needs no network but the platforms'. The download stays behind.
RUN XDG_CACHE_HOME=/opt/ingo/cache /opt/ingo/bin/python -c "import ingo_filter; ingo_filter.Filter(encoder=True)" \
    && chmod -R a+rX /opt/ingo/cache

FROM python:3.13-slim-trixie
COPY --from=build /opt/ingo /opt/ingo
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data ingo \
    && install -d -o ingo -g ingo -m 700 /data /keys
# The key has a volume of its own, so that a copy of the data cannot be read.
ENV PATH=/opt/ingo/bin:$PATH \
    XDG_CACHE_HOME=/opt/ingo/cache \
    INGO_DATA_DIR=/data \
    INGO_KEY_FILE=/keys/ingo.key \
    INGO_HTTP_PORT=8080
USER 10001:10001
WORKDIR /data
VOLUME ["/data", "/keys"]
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', os.environ['INGO_HTTP_PORT']); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["ingo"]
CMD ["run"]
