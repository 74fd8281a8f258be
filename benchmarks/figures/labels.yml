title: With a few labels
position: 100
tables: {}
