# Each release's examples run in a process of their own, since their plugin has the same module name as today's.
collect_ignore_glob = ["*/examples"]
