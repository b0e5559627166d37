# onrecord finds the sections by these labels. Nothing is prefilled: only the author knows it.
name: Handoff
description: Leave the work so that the next person or agent can rely on what you say.
title: "Handoff: "
labels: ["handoff"]
body:
  - type: textarea
    id: state
    attributes:
      label: State
      description: Where the work stands now.
      placeholder: <what is done, and what is not>
    validations:
      required: true
  - type: textarea
    id: evidence
    attributes:
      label: Evidence
      description: Pull requests, issues, commits, runs, paths or links that a reader can check.
      placeholder: <where a reader can see it>
    validations:
      required: true
  - type: textarea
    id: next-steps
    attributes:
      label: Next steps
      description: What you would do next. Readers take these as proposals.
      placeholder: <what you propose>
    validations:
      required: true
  - type: input
    id: session
    attributes:
      label: Session id
      description: The session or shift that this came from.
      placeholder: <its id>
    validations:
      required: true
  - type: input
    id: decisions
    attributes:
      label: Decisions recorded or superseded
      description: The ids of the records that this work added or replaced, or the word none.
      placeholder: <record ids>
    validations:
      required: true
  - type: textarea
    id: uncertainty
    attributes:
      label: Open uncertainty
      description: What you assumed, or did not check.
      placeholder: <what is not verified>
    validations:
      required: true
  - type: dropdown
    id: visibility
    attributes:
      label: Visibility
      description: Whether this may be published. In a public repository anyone can read it at once.
      options: [private, public]
    validations:
      required: true
