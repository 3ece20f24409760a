# One image serves as the web server, the workers and the scheduler. Its torch runs on a CPU or on CUDA.
FROM python:3.11-slim-bookworm

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1

# torch is most of the image, and has a layer of its own so that a change of code does not fetch it again.
COPY requirements.txt /source/
RUN pip install --constraint /source/requirements.txt torch
COPY . /source/
RUN pip install --constraint /source/requirements.txt /source && rm -r /source

# A new named volume takes the owner of the folder that it is mounted on.
RUN useradd --uid 1000 --create-home ligature && install -d -o ligature -g ligature -m 700 /data /cache
USER ligature
WORKDIR /home/ligature
ENV LIGATURE_HOME=/data XDG_CACHE_HOME=/cache

EXPOSE 8000
ENTRYPOINT ["ligature"]
CMD ["start", "--host", "0.0.0.0"]
