title: Serving
position: 160
tables:
  service:
    title: The service
    unseen: true
    command: python -m benchmarks.integration CORPORA POSTGRESQL_URL
    method: '`clinical` with 15 terms, on 1,500 notes of one request each. The clients share the two cores. `annotate` is the Python function with its pipeline loaded. Measured with release 0.2.0, and not again since the rules and the chain of steps changed.'
    credits: 'Notes: MTSamples.'
    table:
    - ['One short note, median ms', '32 clients, notes a second', '`annotate`, notes a second', Ratio, Requests dropped]
    - ['2.2', '237', '287', '0.830', '0']
  sql:
    title: '`find` on a database'
    unseen: true
    command: python -m benchmarks.integration CORPORA POSTGRESQL_URL
    method: Whole commands with 15 terms on two cores, one run each, from JSONL to JSONL and from NOTE to NOTE_NLP. The server runs on the same machine. The 500 notes are repeated. Measured with release 0.2.0, and not again since the rules and the chain of steps changed.
    credits: 'Notes: MTSamples.'
    table:
    - [Notes, 'JSONL, notes a second', 'PostgreSQL, notes a second', Ratio, 'PostgreSQL run, peak MB']
    - ['3,000', '519', '480', '0.930', '141']
    - ['30,000', '514', '400', '0.780', '142']
