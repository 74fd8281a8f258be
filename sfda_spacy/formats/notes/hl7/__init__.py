"""HL7 v2: the syntax of messages, the text of a report, and which reports stand."""
