"""What a player can show without typing: an emblem, a face, a ready phrase."""

EMBLEMS = ("wolf", "mate", "sun", "moon", "flower", "bolt", "note", "crown", "peak", "wave")

# Each client has its own words or picture for them. These are for one that has none.
FACES = {"laugh": ":D", "wow": ":O", "cry": ":'(", "cool": "B-)"}
PHRASES = {
    "nice": "Well played!",
    "luck": "What luck!",
    "oops": "Oops!",
    "hurry": "Come on!",
    "thanks": "Thanks!",
    "good_game": "Good game!",
}
REACTIONS = FACES | PHRASES
