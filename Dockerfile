FROM python:3.11-slim AS build
RUN python -m venv /opt/onrecord
COPY . /source
RUN /opt/onrecord/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
# The audit reads history with git, and tini reaps what git leaves behind.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home onrecord \
    && install -d -o onrecord -m 700 /data
COPY --from=build /opt/onrecord /opt/onrecord
ENV PATH=/opt/onrecord/bin:$PATH ONRECORD_DATA_DIR=/data
USER 10001
WORKDIR /home/onrecord
# A first scan compiles the secret scanner's rules, into a cache that must belong to this user.
RUN echo "A handoff." | onrecord check-handoff - > /dev/null
VOLUME /data
EXPOSE 8000
# Not /readyz, which fails until the bot has been set up.
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=5); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["tini", "--", "onrecord"]
CMD ["serve", "--host", "0.0.0.0"]
