title: Values of mentions
position: 45
tables: {}
