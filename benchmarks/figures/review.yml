title: Audits of what was found
position: 45
tables: {}
