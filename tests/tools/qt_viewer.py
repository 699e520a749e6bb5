"""The half of old_chromium.py that runs in the old Python: open a page and take its picture."""

import json
import os
import re
import sys

from PyQt5.QtCore import QEventLoop, QTimer, QUrl
from PyQt5.QtWebEngineWidgets import QWebEngineProfile, QWebEngineView
from PyQt5.QtWidgets import QApplication


def let_it_run(ms):
    loop = QEventLoop()
    QTimer.singleShot(ms, loop.quit)
    loop.exec_()


def evaluate(view, script):
    results = []
    view.page().runJavaScript(script, results.append)
    while not results:
        let_it_run(50)
    return results[0]


def look(job):
    QWebEngineProfile.defaultProfile().setHttpAcceptLanguage(job["language"])
    view = QWebEngineView()
    view.resize(*job["size"])
    view.show()
    view.load(QUrl(job["url"]))
    ready = any(let_it_run(100) or evaluate(view, job["ready"]) for _ in range(200))
    let_it_run(1000)  # Qt does not say when it has painted
    faults = evaluate(view, job["faults"]) if ready else ["it never showed"]
    view.grab().save(job["picture"])
    version = re.search(r"Chrome/\d+", evaluate(view, "navigator.userAgent")).group()
    print(version, job["picture"], "fine" if faults == [] else ascii(faults), flush=True)
    return faults == []


if __name__ == "__main__":
    os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # an old one does not start on a new kernel
    application = QApplication(["viewer", "--disable-gpu", "--no-proxy-server"])
    os._exit(0 if look(json.loads(sys.argv[1])) else 1)  # an old Qt may crash as it tidies up
