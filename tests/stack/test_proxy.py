"""The manual's nginx configuration, in a real nginx with HTTPS."""

import re
import shutil
import socket
import subprocess

import pytest
from requests.adapters import HTTPAdapter

from benchmarks.server import CHECKOUT, Client, Server, free_port, wait_for


class From(HTTPAdapter):
    """Connects from one of the loopback addresses."""

    def __init__(self, address):
        self.address = address
        super().__init__()

    def init_poolmanager(self, *arguments, **options):
        super().init_poolmanager(*arguments, source_address=(self.address, 0), **options)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def proxied(tmp_path):
    """Its address, its certificate and the administrator's password."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not (nginx and shutil.which("openssl")):
        pytest.skip("nginx or openssl is not installed")
    outer, inner = free_port(), free_port()
    manual = (CHECKOUT / "docs/running.md").read_text()
    settings = {
        "LIGATURE_URL": f"https://localhost:{outer}",
        "LIGATURE_PROXY": re.search(r"LIGATURE_PROXY=(\S+)", manual)[1],
    }
    site = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    site = (
        site.replace("443", f"127.0.0.1:{outer}")
        .replace(":8000", f":{inner}")
        .replace("/etc/ssl/ligature", str(tmp_path))
    )
    paths = "".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid {tmp_path}/pid; error_log stderr; events {{}}"
    (tmp_path / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths} {site} }}")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(
        [*certify.split(), "-keyout", "key.pem", "-out", "fullchain.pem"], cwd=tmp_path, check=True, capture_output=True
    )
    server = Server(tmp_path / "ligature", settings)
    processes = [server.spawn("serve", f"--port={inner}"), subprocess.Popen([nginx, "-c", tmp_path / "nginx.conf"])]
    try:
        password = wait_for(lambda: re.search(r"Password: (\S+)", server.log.read_text()), "Ligature to start")[1]
        wait_for(lambda: listens(outer), "nginx to start")
        yield settings["LIGATURE_URL"], str(tmp_path / "fullchain.pem"), password
    finally:
        for process in processes:
            process.terminate()
            process.wait(60)


def test_wrong_passwords_lock_out_only_the_address_that_sent_them(proxied):
    url, certificate, password = proxied

    def sign_in(address, password, claimed="127.0.0.3"):
        client = Client(url)
        client.mount(url, From(address))
        client.verify = certificate
        client.headers.update({"Origin": url, "X-Forwarded-For": claimed})
        client.fetch("/sign-in/")
        form = {"username": "admin", "password": password}
        return client.send_to("POST", "/sign-in/", data=form, allow_redirects=False)

    for number in range(10):
        sign_in("127.0.0.2", "wrong", claimed=f"127.0.0.{3 + number % 2}")
    assert sign_in("127.0.0.2", password).status_code == 429
    welcome = sign_in("127.0.0.3", password)
    assert (welcome.status_code, {cookie.secure for cookie in welcome.cookies}) == (302, {True})
