std = "lua54"
max_line_length = 100
-- What a policy is given; lua/ has the annotated definitions.
read_globals = {
  "bytes", "log", "notify", "on_submit", "queue", "reject", "seconds", "server", "windows", "workers",
}
