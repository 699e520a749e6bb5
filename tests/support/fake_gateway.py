"""A web gateway that says its process id and its config, and then echoes what it is sent."""

import os
import socketserver
import sys
import threading


class Echo(socketserver.BaseRequestHandler):
    def handle(self):
        self.request.sendall(f"{os.getpid()} {config}".encode())
        while data := self.request.recv(65536):
            self.request.sendall(data)


if __name__ == "__main__":
    config = sys.stdin.readline()
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Echo)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print("a \x1b[2Jcomplaint", file=sys.stderr, flush=True)
    print("listening", server.server_address[1], flush=True)
    sys.stdin.read()
    os._exit(0)
