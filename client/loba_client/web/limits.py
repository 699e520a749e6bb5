"""The gateway's limits. Each is for one page or one address. docs/limits.md states them."""

PAGES_AN_ADDRESS = 200
MESSAGE_BYTES = 64 * 1024
MESSAGE_BURST, MESSAGES_A_SECOND = 100, 30
LOG_ENTRIES = 300  # moves and talk together
REQUEST_SECONDS = 20  # for a connection that asks for nothing
OPENING_SECONDS = 10
SILENCE_SECONDS = 10  # before a ping, which has half as long again
BEAT_SECONDS = 4  # a script cannot see pings, so it is sent empty frames
GATHER_SECONDS, IDLE_NEWS_SHARE = 0.05, 0.25  # the second is of the gateway's time
OUTSIDE_SECONDS = 15 * 60  # for a page that has not got in
