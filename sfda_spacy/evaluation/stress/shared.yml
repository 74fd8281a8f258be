# Wording for the stress tests, as is each task's stress.yml.
# None of it is trained on or used by the guard: keep it apart from
# templates.yml. [Label words] is a mark, {m} the user's mention, and (a|b) a choice.

tails:
  - ", as was written down in the usual way and passed on to the colleagues who share the file"
  - ", according to the summary that the office typed, checked and sent to all the people concerned"
  - ", which the team talked through in the small room with the green door beside the stairs"
