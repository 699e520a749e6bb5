"""Each reason for a refusal: the code that it travels under, and its sentence in English."""

from loba_common.refusal import Refusal
from loba_protocol.basics import Error
from loba_protocol.text import clean, in_a_sentence

_BY_CODE = {
    "bad_frame": {
        "frame_too_long": "A frame may hold at most {most} bytes.",
        "not_a_map": "A frame must be one msgpack map of plain values, in short lists.",
        "too_deep": "A frame may nest at most {most} levels deep.",
    },
    "bad_message": {
        "unknown_type": "The server does not know this type of request.",
        "bad_field": "The field '{field}' is missing or has the wrong kind of value.",
        "pin_form": "A PIN is {low} to {high} digits.",
        "empty_chat": "There is nothing to say in that message.",
    },
    "bad_protocol": {
        "bad_protocol": "This server speaks protocol {protocol}; use the same release of Loba.",
    },
    "bad_name": {
        "name_length": "A name takes 1 to {most} characters (a wide one counts as two).",
        "name_characters": "A name takes letters, digits, spaces and simple punctuation.",
        "name_reserved": "That name could pass for the server, a bot or 'you'. Choose another.",
    },
    "name_taken": {
        "name_in_use": "Somebody here is already called {name}. Choose another name.",
        "name_known": "{name} has been here before. If that is not you, choose another name.",
    },
    "bad_password": {
        "password_needed": "This server needs a password. Ask the host.",
        "password_wrong": "That is not the password. Ask the host.",
    },
    "bad_token": {
        "bad_token": "This server does not know that token.",
        "token_withdrawn": "This device has been signed out.",
        "bad_code": "That code is wrong, used or too old. Ask for a new one.",
    },
    "bad_rules": {
        "unknown_preset": "There is no such preset. This server has: {choices}.",
        "unknown_option": "There is no option called '{option}'.",
        "option_range": "'{option}' takes a whole number from {low} to {high}.",
        "option_choice": "'{option}' takes one of: {choices}.",
        "option_clash": "'{option} = {value}' cannot go with '{other} = {other_value}'. "
        "Change one of the two.",
        "rules_name": "A name for rules takes 1 to {most} letters or digits.",
        "seat_count": "A table seats {low} to {high} players.",
    },
    "no_such_table": {"no_such_table": "That table is not there any more."},
    "no_such_game": {"no_such_game": "No finished game has that number."},
    "table_full": {"table_full": "Every seat at that table is taken."},
    "not_host": {"not_host": "Only the host, {name}, can do that."},
    "not_allowed": {
        "hello_first": "Say hello first.",
        "hello_twice": "You have already said hello.",
        "at_a_table": "Leave your table first.",
        "not_at_a_table": "You are not at a table.",
        "not_seated": "You have no seat at this table.",
        "already_started": "That game has already started.",
        "not_started": "The game has not started yet.",
        "not_finished": "The game is not over yet.",
        "too_few_players": "It takes two to play. Add a bot, or wait for a friend.",
        "bad_seat": "That cannot be done to that seat.",
        "not_away": "{name} is not away.",
        "too_soon": "A bot can stand in for {name} once the table has waited {seconds} s for them.",
        "not_watching": "Nobody of that name is watching this table.",
        "entropy_late": "This deal takes no more randomness from you.",
        "bad_organizer": "That is not the organizer's code.",
        "bad_gateway": "That is not the key of this server's web gateway.",
        "no_claim": "Nobody is waiting for that any more.",
        "claim_waiting": "The door is locked, so you wait here until you are confirmed.",
        "no_pin": "{name} has no PIN. Ask the organizer to confirm you.",
        "pin_wrong": "That is not the PIN. Tries left: {count}.",
        "pin_locked": "Too many wrong tries have locked that PIN. Ask the organizer.",
        "no_such_device": "That device is signed out already.",
        "only_a_screen": "A screen can only look on.",
        "no_host": "The organizer runs this table.",
        "no_late_seat": "A seat can be added only before the last hand, up to {most} in all.",
        "no_hand_finished": "No hand has been finished yet.",
        "game_is_over": "The game is over.",
        "not_organizer": "Only the organizer can do that.",
        "no_tournament": "There is no tournament now.",
        "tournament_running": "There is a tournament already. End it first.",
        "wrong_stage": "The tournament is not at a point where that can be done.",
        "too_few_entrants": "A round takes at least {least} players, and there are {count}.",
        "sign_up_closed": "The last round has begun, so it is too late to sign up.",
        "not_signed_up": "{name} is not in the tournament.",
        "not_connected": "{name} is not connected.",
        "already_seated": "You already have a seat in this game.",
        "no_ask": "They are not asking for a seat any more.",
        "removed_from_table": "You were removed from that table. Its host can let you back.",
        "game_kept": "This game was kept for another night, and waits for its players.",
        "not_kept": "This game is already going on.",
        "not_in": "That is for the players who are still in.",
        "no_proposal": "Nobody is proposing that any more.",
        "no_such_debt": "That debt has been paid, or has changed. Look again.",
        "not_payee": "Only {name} or the organizer can mark that paid.",
        "is_organizer": "That cannot be done to the organizer.",
        "banned": "The organizer has banned you from this server.",
        "address_banned": "Somebody at your address was banned. Ask the organizer to let you in.",
        "door_locked": "The door is locked to newcomers. Ask the organizer to open it.",
        "muted": "The organizer has muted you.",
        "shared_address": "{name}'s address is not theirs alone, so ban the name, and lock "
        "the door.",
        "at_no_table": "{name} is at no table.",
        "not_penalized": "There is nothing of that kind to undo for {name}.",
        "name_is_free": "Nobody holds the name {name}.",
        "no_such_record": "Nobody called {name} is known here.",
        "record_exists": "{name} already has a record. The two can be merged.",
        "played_together": "{name} and {to} have played each other, so their records stay apart. "
        "{name} can sign out, and come in again as {to}.",
        "own_record": "{name} has a record of their own. To be {to}, sign out first, or ask the "
        "organizer to merge the two.",
        "seat_waits": "{name} already has a seat there. A player at that table can give it to you.",
        "two_seats": "{name} and {to} are both in a game. Try again when one has ended.",
        "sheet_only": "That is for the rule sheet's turn. Here you draw, play and discard.",
        "nobody_draws": "At this table nobody draws or takes a card.",
        "play_first": "Here you may discard only after a play. You can end the turn without.",
        "keep_a_discard": "At this table you go out by a discard, so keep a card for it.",
        "rules_fixed": "'{preset}' comes with this server and cannot change. Choose another name.",
        "rules_not_yours": "Only {name}, who saved '{preset}', or the organizer can change it.",
        "no_hints": "This table plays without hints.",
        "not_awaited": "Nobody is waiting for you.",
        "no_offer": "You have no offer of re-entry.",
        "answer_offer": "Say first whether you want to re-enter.",
    },
    "not_your_turn": {"not_your_turn": "It is not your turn."},
    "wrong_phase": {
        "draw_first": "Draw a card first.",
        "already_drew": "You have already drawn. Play, or discard to end your turn.",
        "top_first": "First turn up the stock's top card, or put it under the stock.",
        "top_moved": "You have already moved the top card. Play, or end your turn.",
        "hand_is_over": "The hand is over.",
        "not_between_hands": "That is only for the pause between two hands.",
    },
    "stale": {"stale": "The game has moved on since then."},
    "card_not_held": {
        "card_not_held": "You do not hold {card}.",
        "too_few_twins": "You do not hold that many of {card}.",
    },
    "bad_meld": {
        "meld_too_short": "A meld takes at least {least} cards.",
        "mixed_cards": "{cards} share neither a rank (pierna) nor a suit (escalera).",
        "pierna_joker": "A pierna never takes a joker.",
        "pierna_second_joker": "A pierna takes one joker at most.",
        "pierna_one_suit": "Beside its joker, a pierna needs two suits; {cards} has one.",
        "jokers_touch": "At this table two jokers may not be side by side.",
        "pierna_suits": "A pierna needs three different suits; {cards} has only {count}.",
        "fourth_suit": "At this table a pierna has exactly three suits; {cards} has four.",
        "too_many_jokers": "Too many jokers: an escalera here takes at most {most}.",
        "escalera_too_short": "At this table an escalera takes at least {least} cards.",
        "escalera_too_long": "An escalera takes at most {most} cards.",
        "not_in_sequence": "An escalera runs in order with no gap or repeat; {cards} does not.",
        "round_the_corner": "An escalera stops at the ace; {cards} would turn the corner.",
        "ace_only_high": "At this table the ace goes only after the king: nothing is below the 2.",
        "ace_only_low": "At this table the ace goes only before the 2: nothing is above the king.",
    },
    "bad_lay_off": {
        "no_such_meld": "There is no such meld on the table.",
        "no_fit": "{card} does not continue {cards}.",
        "lay_off_pierna_joker": "A joker cannot be laid off on a pierna.",
        "lay_off_fourth_suit": "{card} would be a fourth suit in {cards}; this table allows three.",
        "escalera_full": "That escalera is complete: it has all {most} cards.",
        "jokers_full": "{cards} already has as many jokers as this table allows.",
        "joker_stays": "The joker in {cards} stands for {card}, and it stays where it is.",
        "swap_instead": "The joker in {cards} stands for {card}. Swap that one card for it, "
        "from your hand.",
        "no_swaps": "At this table a joker cannot be swapped for.",
        "swap_pierna": "A pierna's joker cannot be swapped for.",
        "no_joker_for": "No joker in {cards} stands for {card}.",
    },
    "meld_first": {"meld_first": "Put down a meld of your own before you lay off."},
    "bad_take": {
        "take_to_play": "Here you may take the discard only to meld it or lay it off at once.",
        "take_to_meld": "Here you may take the discard only to use it at once in a new meld.",
        "take_unused": "The discard that you take must be among the cards you play.",
    },
    "joker_discard": {"joker_discard": "A joker can be discarded only when you hold nothing else."},
    "nothing_to_undo": {
        "nothing_to_undo": "There is nothing to undo. A draw from the stock is final.",
    },
    "limit": {
        "chat_length": "A message takes at most {most} characters.",
        "too_often": "That has been tried too often. Wait a few minutes.",
        "chat_rate": "You are talking too fast. Wait a moment.",
        "too_many_connections": "The server is full: it takes {most} connections.",
        "too_many_tables": "The server is full: it takes {most} tables.",
        "too_many_own_tables": "Your address has {most} tables open, and may have no more.",
        "too_many_kept": "The server already keeps {most} games. The organizer can close one.",
        "too_many_screens": "The server takes at most {most} screens.",
        "tournament_full": "A tournament takes at most {most} players.",
        "still_counting": "The server is still counting its stored games.",
        "too_many_rules": "This server keeps {most} saved sets of rules. Delete one first.",
        "too_many_own_rules": "You can save {most} sets of rules. Delete or replace one.",
        "too_many_undos": "A turn takes at most {most} undos.",
        "hello_late": "No hello came within {seconds} seconds.",
        "too_many_watchers": "A table takes at most {most} watchers.",
    },
    "storage": {
        "storage": "The server cannot use its disk, so nothing was changed. Tell the host.",
        "damaged_game": "The record of that game is damaged.",
    },
    "replaced": {
        "replaced": "You have connected from another window, so this one is closed.",
        "name_freed": "The organizer has signed you out.",
        "signed_out": "This device has been signed out.",
    },
    "stopping": {"stopping": "The server has stopped. Its games are saved."},
    "internal": {"internal": "The server hit a bug. Its log has the details."},
}

CODES = {reason: code for code, reasons in _BY_CODE.items() for reason in reasons}
SENTENCES = {reason: text for reasons in _BY_CODE.values() for reason, text in reasons.items()}


def error_for(refusal: Refusal, request_id: int | None = None) -> Error:
    # A detail may repeat what the client sent, and any client may print the sentence as it is.
    data = {k: clean(v) if isinstance(v, str) else v for k, v in refusal.data.items()}
    words = {
        k: " ".join(v) if isinstance(v, tuple) else in_a_sentence(str(v)) for k, v in data.items()
    }
    message = SENTENCES[refusal.reason].format_map(words)
    return Error(CODES[refusal.reason], message, request_id, refusal.reason, data)
