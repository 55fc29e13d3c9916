"""nginx with the file that the docs ship, and PgBouncer in transaction mode."""

import re
import ssl
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict

from tests.scaling.programs import Program, account_for, free_ports, installed, program_folder
from tests.support.server import ROOT

_SELF_SIGNED = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1 -subj /CN=turnbook"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Nginx(Program):
    """Only addresses and paths differ from the shipped file."""

    def __init__(self, folder, servers):
        self.plain_port, port = free_ports(2)
        certificate, key = folder / "certificate.pem", folder / "key.pem"
        self.access_log = folder / "access.log"
        names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
        subprocess.run([installed("openssl"), *_SELF_SIGNED.split(), *names], check=True, capture_output=True)
        site = (ROOT / "docs/nginx.conf").read_text()
        for shipped, here in {
            "server 127.0.0.1:8001 ": f"server 127.0.0.1:{servers[0].settings['port']} ",
            "server 127.0.0.1:8002 ": f"server 127.0.0.1:{servers[1].settings['port']} ",
            "listen 80;": f"listen 127.0.0.1:{self.plain_port};",
            "listen 443 ": f"listen 127.0.0.1:{port} ",
            "/etc/ssl/turnbook/fullchain.pem": certificate,
            "/etc/ssl/turnbook/privkey.pem": key,
            "/var/log/nginx/turnbook.log": self.access_log,
        }.items():
            assert shipped in site
            site = site.replace(shipped, str(here))
        assert all(
            each.startswith("127.0.0.1:") for each in re.findall(r"^ *listen (\S+)", site, re.MULTILINE)
        )
        temporary = "".join(f"{each}_temp_path {folder}/{each};" for each in _TEMPORARY)
        main = folder / "nginx.conf"
        main.write_text(
            f"daemon off; pid {folder}/pid; events {{}} http {{ access_log off; {temporary}\n{site}}}"
        )
        for file in (certificate, key, main):
            file.chmod(0o644)
        super().__init__(folder, port, installed("nginx"), "-e", "stderr", "-p", folder, "-c", main)
        self.url = f"https://127.0.0.1:{port}"
        self.trust = ssl.create_default_context(cafile=certificate)


@contextmanager
def nginx(servers):
    with program_folder() as folder, Nginx(folder, servers) as running:
        yield running


class PgBouncer(Program):
    def __init__(self, folder, target, fds):
        program, (port,) = installed("pgbouncer"), free_ports(1)
        version = re.search(r"(\d+)\.(\d+)", subprocess.check_output([program, "--version"], text=True))
        self.prepares = (int(version[1]), int(version[2])) >= (1, 21)
        settings = folder / "pgbouncer.ini"
        settings.write_text(
            f"[databases]\nturnbook = {' '.join(f'{name}={value}' for name, value in target.items())}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            # Fewer connections than there are clients, taken in turn, so that no session keeps its own by luck.
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
            + "max_prepared_statements = 200\n"
            * self.prepares
        )
        settings.chmod(0o644)
        super().__init__(folder, port, program, settings, fds=fds)
        self.url = f"postgresql://any@127.0.0.1:{port}/turnbook"


@contextmanager
def pgbouncer(database_url):
    with psycopg.connect(database_url) as connection:
        target = {name: getattr(connection.info, name) for name in ("host", "port", "dbname", "user")}
    if password := conninfo_to_dict(database_url).get("password"):
        target["password"] = password
    with program_folder() as folder, ExitStack() as stack:
        fds = ()
        if target["host"].startswith("/"):
            entrance = stack.enter_context(account_for(folder).entrance(Path(target["host"])))
            target["host"], fds = entrance.path, entrance.fds
        yield stack.enter_context(PgBouncer(folder, target, fds))
