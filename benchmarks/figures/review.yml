title: Audits of what was found
position: 45
tables:
  coverage:
    title: How often a 95% interval holds the truth
    unseen: true
    command: python -m benchmarks.review --audits 500 --record
    method: 'The share of 500 simulated audits in each row, with the mean width of the interval in brackets. "All" pools the concepts, and "each" counts every concept''s own interval. The sites are synthetic: concepts differ in frequency and in their share of errors, and a patient has 1 to 60 mentions. In truth a patient has a concept if any of those says so. The reviewer is never wrong, and stops after so many rows or at the audit''s end.'
    table:
    - [Site, Audit, Accuracy, 'PPV by mention, all', 'PPV by patient, all', 'PPV by mention, each', 'PPV by patient, each']
    - ['5 concepts, 10% wrong', 'Page, 50 rows', 0.978 (0.20), 0.998 (0.25), 0.994 (0.31), 0.991 (0.58), 0.990 (0.74)]
    - ['5 concepts, 10% wrong', 'Page, 150 rows', 0.974 (0.11), 0.980 (0.13), 0.992 (0.16), 0.988 (0.31), 0.995 (0.41)]
    - ['5 concepts, 10% wrong', 'Page, 400 rows', 0.968 (0.07), 0.966 (0.08), 0.984 (0.09), 0.984 (0.18), 0.992 (0.22)]
    - ['5 concepts, 10% wrong', 'Sheet, 200 rows', 0.958 (0.09), 0.976 (0.12), 0.988 (0.21), 0.986 (0.33), 0.989 (0.51)]
    - ['5 concepts, 1% wrong', 'Page, 50 rows', 0.990 (0.10), 0.996 (0.15), 0.996 (0.24), 0.995 (0.51), 0.994 (0.72)]
    - ['5 concepts, 1% wrong', 'Page, 150 rows', 0.994 (0.05), 0.992 (0.06), 0.994 (0.09), 0.992 (0.22), 0.998 (0.35)]
    - ['5 concepts, 1% wrong', 'Page, 400 rows', 0.992 (0.02), 0.998 (0.03), 0.996 (0.04), 0.994 (0.10), 0.998 (0.16)]
    - ['5 concepts, 1% wrong', 'Sheet, 200 rows', 0.992 (0.04), 0.988 (0.05), 0.994 (0.10), 0.991 (0.24), 0.993 (0.43)]
    - ['1 concept, 30% wrong', 'Page, 50 rows', 0.958 (0.27), 0.972 (0.32), 0.982 (0.37), 0.972 (0.32), 0.982 (0.37)]
    - ['1 concept, 30% wrong', 'Page, 150 rows', 0.960 (0.15), 0.952 (0.18), 0.978 (0.21), 0.952 (0.18), 0.978 (0.21)]
    - ['1 concept, 30% wrong', 'Page, 400 rows', 0.964 (0.09), 0.958 (0.11), 0.974 (0.12), 0.958 (0.11), 0.974 (0.12)]
    - ['1 concept, 30% wrong', 'Sheet, 200 rows', 0.972 (0.13), 0.972 (0.17), 0.978 (0.33), 0.972 (0.17), 0.978 (0.33)]
    - ['30 concepts, 10% wrong', 'Page, 50 rows', 0.988 (0.23), 0.992 (0.28), 0.996 (0.38), 0.998 (0.95), 0.999 (0.97)]
    - ['30 concepts, 10% wrong', 'Page, 150 rows', 0.972 (0.13), 0.986 (0.16), 0.990 (0.19), 0.994 (0.80), 0.998 (0.91)]
    - ['30 concepts, 10% wrong', 'Page, 400 rows', 0.968 (0.07), 0.966 (0.09), 0.978 (0.11), 0.991 (0.52), 0.996 (0.67)]
    - ['30 concepts, 10% wrong', 'Sheet, 200 rows', 0.966 (0.09), 0.974 (0.12), 0.990 (0.21), 0.992 (0.75), 0.995 (0.85)]
    - ['5 concepts, errors copied through a patient''s notes', 'Page, 50 rows', 0.974 (0.21), 0.994 (0.25), 0.992 (0.30), 0.992 (0.58), 0.994 (0.75)]
    - ['5 concepts, errors copied through a patient''s notes', 'Page, 150 rows', 0.972 (0.11), 0.970 (0.14), 0.980 (0.16), 0.990 (0.31), 0.991 (0.41)]
    - ['5 concepts, errors copied through a patient''s notes', 'Page, 400 rows', 0.968 (0.07), 0.976 (0.08), 0.992 (0.09), 0.983 (0.18), 0.994 (0.22)]
    - ['5 concepts, errors copied through a patient''s notes', 'Sheet, 200 rows', 0.966 (0.09), 0.970 (0.12), 0.990 (0.21), 0.988 (0.32), 0.988 (0.51)]
    - ['3 concepts, 100 patients', 'Page, 50 rows', 0.988 (0.19), 0.992 (0.24), 0.998 (0.29), 0.997 (0.43), 1.000 (0.56)]
    - ['3 concepts, 100 patients', 'Page, 150 rows', 0.988 (0.14), 0.988 (0.17), 1.000 (0.20), 0.997 (0.32), 1.000 (0.40)]
    - ['3 concepts, 100 patients', 'Page, 400 rows', 0.988 (0.14), 0.988 (0.17), 1.000 (0.20), 0.997 (0.32), 1.000 (0.40)]
    - ['3 concepts, 100 patients', 'Sheet, 200 rows', 0.998 (0.09), 0.994 (0.11), 1.000 (0.19), 0.997 (0.25), 1.000 (0.37)]
