"""The server's own limits. docs/hosting.md states them for hosts."""

CONNECTIONS = 4096
SPARE_DESCRIPTORS = 64  # for the database, the listeners and the bots' workers
HELLO_SECONDS = 10
BACKLOG_BYTES = 1024 * 1024
GUESS_SECONDS = 1
SCREENS = 50
DEVICES_EACH = 8
# People with nothing to their name: how long they are remembered once gone, and how many.
PASSER_BY_SECONDS, PASSERS_BY = 24 * 3600, 5000

BROWSERS_AN_ADDRESS = 512  # connections, of which a page that is loading has up to 7
BROWSER_BURST, BROWSERS_A_SECOND = 1000, 100
BROWSER_IDLE_SECONDS = 120

MOVE_CODE_SECONDS = 120
MOVE_CODE_GUESSES = 20
MOVE_CODES = 100
CLAIM_LAPSE_SECONDS = 10
CLAIM_DENIED_SECONDS = 30
CLAIM_BURST, CLAIM_EVERY_SECONDS = 5, 120

TABLES = 1000
KEPT_GAMES = 200
RULE_SETS, RULE_SETS_EACH = 20, 8
WATCHERS = 50
UNDOS_A_TURN = 200

# For all who come from one address, unless that is the server's own machine.
TABLES_AN_ADDRESS = 100
ADDRESS_HELLO_BURST, ADDRESS_HELLOS_A_SECOND = 600, 60
ADDRESS_CHAT_BURST, ADDRESS_CHATS_A_SECOND = 300, 30

CHAT_BURST, CHATS_A_SECOND = 20, 2
REQUEST_BURST, REQUESTS_A_SECOND = 300, 100
HEAVY_REQUEST_COST = 10
PROBE_BURST, PROBES_A_SECOND = 100, 50

DOOR_SECONDS = 12 * 3600  # for which a lock, or a ban on an address, holds
OVERVIEW_SECONDS = 2
ACTS_SHOWN = 30
REMOVED_A_TABLE = 50

CHAT_HISTORY_LINES = 30
RECAP_EVENTS = 1000
STANDINGS_ROWS = 1000
GAMES_A_PAGE = 50
MOVES_A_PAGE = 500

# How long a table outlasts its last human, in seconds of the server's running time.
KEEP_GAME_SECONDS = 6 * 3600
KEEP_IDLE_TABLE_SECONDS = 15 * 60
