"""The server's own limits. docs/hosting.md states them for hosts."""

CONNECTIONS = 4096
SPARE_DESCRIPTORS = 64  # for the database, the listeners and the bots' workers
HELLO_SECONDS = 10
BACKLOG_BYTES = 1024 * 1024
GUESS_SECONDS = 1

TABLES = 1000
WATCHERS = 50
UNDOS_A_TURN = 200

CHAT_BURST, CHATS_A_SECOND = 20, 2
REQUEST_BURST, REQUESTS_A_SECOND = 300, 100
HEAVY_REQUEST_COST = 10
PROBE_BURST, PROBES_A_SECOND = 100, 50

RECAP_EVENTS = 1000
STANDINGS_ROWS = 1000
GAMES_A_PAGE = 50
MOVES_A_PAGE = 500

# How long a table outlasts its last human, in seconds of the server's running time.
KEEP_GAME_SECONDS = 6 * 3600
KEEP_IDLE_TABLE_SECONDS = 15 * 60
