# An image with stepgrad and the compilers that grading needs. docs/building.md says how to use it.
FROM debian:12-slim
COPY . /usr/src/stepgrad
RUN cd /usr/src/stepgrad && ./quickstart && make -C build install && ./quickstart packages && \
    rm -rf /usr/src/stepgrad /var/lib/apt/lists/*
RUN useradd --create-home grader
USER grader
WORKDIR /home/grader
