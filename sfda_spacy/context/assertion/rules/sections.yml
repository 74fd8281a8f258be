# Headings by category. Letter case and punctuation do not matter.
# `flag` is set on the section's mentions unless a cue overrules it.
# `denials` is set on its negated mentions: "no known allergies" speaks of the past as well.
# `parts` are headings that stay inside the section. Any other heading in the same style ends it.
version: 1
sections:
  chief_complaint:
    headings:
      - chief|presenting|main complaint|complaints|concern|problem
      - cc
      - reason for |the visit|consult|consultation|admission|referral|exam|examination|study|hospitalization|evaluation
      - indication|indications
      - indication|indications for|of |the procedure|surgery|operation|study|exam
  present_illness:
    headings:
      - history|hx of |the present|presenting|current illness|complaint|problem
      - hpi|history|hx|subjective
      - present illness
      - brief|clinical|interval|patient history
  past_history:
    flag: historical
    headings:
      - past|previous|prior |medical|surgical|psychiatric|cardiac|ocular|obstetric|gynecologic|med|surg history|hx
      - past|previous| medical |and|& surgical history|hx
      - medical|surgical|psychiatric|obstetric|ob|gyn|gynecologic history|hx
      - past|previous|prior |medical illnesses|surgeries|operations|conditions|problems|hospitalizations|procedures
      - pmh|pmhx|psh|pshx|phx|pmsh|pmh/psh|surgeries
      - childhood illnesses
      - history of past illness
    parts:
      - medical|surgical|illnesses|operations|hospitalizations|injuries|childhood|adult|other
      - cardiac|cardiovascular|respiratory|pulmonary|gi|gu|renal|endocrine|neurologic|psychiatric
  family_history:
    flag: other_person
    headings:
      - family|fam |medical|psychiatric|cardiac|cancer|health history|hx
      - fh|fhx|fmh|fmhx|famhx
    parts:
      - mother|father|mom|dad|parents|brother|brothers|sister|sisters|sibling|siblings|son|daughter|children
      - maternal|paternal| aunt|uncle|grandmother|grandfather|grandparents|cousin
      - maternal|paternal |side
  social_history:
    denials: historical
    headings:
      - social|personal history|hx
      - sh|shx|sochx|habits|social
      # A heading that joins the patient's history with the family's is no evidence for either.
      - personal|family|developmental |and|& social history|hx
      - social |and|& family|personal|developmental history|hx
      - medical |and|& family history
      - shx/fhx|fhx/shx|fh/sh|sh/fh|pfsh
    parts: [tobacco, smoking, alcohol, etoh, drugs, occupation]
  medications:
    headings:
      - current|home|discharge|outpatient|admission|present| medications|medication|meds|medicines
      - medications|meds on|at admission|discharge|home
      - prescriptions|rx
      - medication history|list
  allergies:
    denials: historical
    headings:
      - drug|medication|food| allergies|allergy
      - allergies and|& intolerances|reactions
      - allergies |and|& adverse reactions
  immunizations:
    flag: hypothetical
    headings:
      - immunizations|immunisations|vaccinations|vaccines
      - immunization|immunisation|vaccination history|status
  review_of_systems:
    headings:
      - review of systems|symptoms
      - systems|system review
      - ros
    parts: &systems
      - general|constitutional|heent|head|eyes|ears|nose|throat|ent|neck|chest|lungs|heart|breasts|back|skin
      - cardiovascular|cardiac|cv|respiratory|pulmonary|gastrointestinal|gi|abdomen|genitourinary|gu|rectal|pelvic
      - musculoskeletal|extremities|neurologic|neurological|neuro|cns|psychiatric|psych|endocrine|hematologic
      - lymphatic|lymphatics|integumentary|motor|sensory|reflexes|gait|vitals
      - vital signs
      - general appearance
  examination:
    headings:
      - physical|clinical| exam|examination
      - mental status exam|examination
      - objective|vitals
      - vital signs
    parts: *systems
  results:
    headings:
      - laboratory|lab|diagnostic|imaging data|results|studies|findings|tests
      - labs|laboratory|imaging|radiology|pathology|results|findings|studies|investigations
  procedure:
    headings:
      - procedure|procedures|operation|operations |performed
      - description|details of |the procedure|operation|surgery
      - procedure|operation in detail
      - operative procedure|technique|note
      - technique
  course:
    headings:
      - brief| hospital|ed|clinical course
      - course
  assessment:
    headings:
      - assessment|impression|impressions|conclusion|conclusions|diagnosis|diagnoses|dx
      - assessment|impression |and|& plan|recommendations
      - a/p|a&p
      - admission|admitting|discharge|final|principal|primary|secondary|preoperative|postoperative|preop|postop diagnosis|diagnoses
      - problem list
      - active problems
  differential:
    flag: uncertain
    headings:
      - differential |diagnosis|diagnoses
      - ddx
  plan:
    headings:
      - plan|plans|recommendation|recommendations|disposition|follow-up|followup|instructions
      - treatment|discharge|postoperative plan
      - plan of treatment|care
      - discharge|patient instructions
  # Index terms name a note's topics, and say nothing of the patient.
  keywords:
    flag: hypothetical
    headings:
      - keywords
      - key words
  risks:
    flag: hypothetical
    headings:
      - risks
      - risks and|& benefits|complications
      - return precautions
      - warning signs
