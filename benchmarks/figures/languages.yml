title: Other languages
position: 5
tables: {}
