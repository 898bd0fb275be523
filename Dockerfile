FROM python:3.11 AS build
COPY . /source
RUN python -m venv /opt/mpt \
    && MPT_COMPILED=1 /opt/mpt/bin/pip wheel --no-deps --wheel-dir /wheels /source \
    && /opt/mpt/bin/pip install --no-cache-dir "$(ls /wheels/*.whl)[postgres]"

FROM python:3.11-slim
COPY --from=build /opt/mpt /opt/mpt
RUN useradd --create-home mpt && install --directory --owner mpt --mode 700 /data
USER mpt
# The installed package is read-only, so numba keeps its compiled loops elsewhere.
ENV PATH=/opt/mpt/bin:$PATH MPT_DATA_DIR=/data NUMBA_CACHE_DIR=/home/mpt/numba
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["mpt"]
CMD ["serve", "--host", "0.0.0.0"]
