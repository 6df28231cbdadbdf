"""One person's visit, from the banner to the goodbye.

Start with `session`, which gives a client's input either to the game or to a dialogue. `login` has the dialogues, and
`prompter` runs them. `manager` holds the links from the gateways. A `visitor` only watches, and has no account.
"""
