import re

from tests.server.post.test_mail import login


def test_a_report_keeps_what_the_reporter_received_from_that_player_and_no_more(game):
    ada, bob, cat = game.player("Ada", role="admin"), game.player("Bob"), game.player("Cat")
    cat.ask("tell ada a secret", "You tell")
    ada.ask("say an aside", "You say")
    cat.ask("tell bob you smell", "You tell")
    cat.ask("chat and so does your dog", "your dog")
    cat.ask("mail bob in writing", "is sent")
    bob.ask("report cat", "Type: report NAME TEXT")
    bob.ask("report nobody Rude", "no account named")
    bob.ask("ignore cat", "now ignore")
    bob.ask("report cat Rude; very", "(?s)with 3 lines.*no talk from before your last login")
    ada.expect("Bob has reported Cat")
    bob.ask("reports", "There is no command")
    ada, greeting = login(game, "Ada")
    assert "1 open report (reports)" in greeting
    ada.ask("reports", r"1\. Bob about Cat: Rude; very")
    shown = ada.ask("1", "To close it")
    assert re.search(r'(?s)Cat tells you, "you smell".*\[chat\] Cat: and so.*\[letter\] Cat: in writing', shown)
    assert "secret" not in shown
    assert "aside" not in shown
    ada.ask("reports 1 close She is warned.", "is closed")
    bob.expect("You have a letter from Staff")
    bob.ask("mail 1", "dealt with. She is warned.")
    ada.ask("reports", "No report is open")
    ada.ask("whois cat", 'Ada: Closed a report that said, "Rude; very" She is warned.')


def test_a_muted_player_in_another_realm_reaches_the_staff_and_nobody_else(host):
    game = host(realms=2)
    ada, bob = game.player("Ada", role="admin", realm=1), game.player("Bob", realm=2)
    game.player("Cat")
    ada.ask("mute bob 1h shouting", "Bob is muted")
    bob.expect('You are muted .*shouting. You can still reach the staff, with "report staff TEXT"')
    bob.ask("say hello", "You are muted .*report staff")
    bob.ask("mail cat hello", "You are muted")
    bob.ask("tell cat hello", "You are muted")
    bob.ask("tell ada Why?", "You tell Ada")
    ada.expect('Bob tells you, "Why')
    bob.ask("mail ada Sorry", "is sent")
    for line in ("report staff Sorry", "mail staff Truly", "report cat She began it"):
        bob.ask(line, "Your report is sent")
    ada.ask("reports", r"(?s)1\. Bob about Cat.*2\. Bob to the staff: Truly.*3\. Bob to the staff: Sorry")
    for _ in range(2):
        bob.ask("report staff Again", "Your report is sent")
    bob.ask("report staff Again", "You have 5 reports open")
