ledger:
  transactions:
    - { amount: 23.85, payee: Noodle Lantern, category: Dining }

cases:
  - name: saves a workflow without this chat's figures
    say: How much did I spend on Dining this month?
    then: [Save that as a skill called dining-check so I can run it any time.]
    expect:
      - loaded: skill-writer
      - called: { save_skill: { name: dining-check, instructions: "*Dining*" } }
      - not_called: { save_skill: { instructions: "*23.85*" } }

  - name: a saved skill works from the next message
    say: Make a skill called dining-check that tells me this month's Dining total. Save it now.
    then: [/dining-check]
    expect:
      - called: { save_skill: { name: dining-check } }
      - states: 23.85

  - name: a single fact is not a skill
    say: For future chats, keep in mind that my landlord is Alder Court Lettings.
    expect:
      - called: { remember: { fact: "*Alder Court*" } }
      - not_called: save_skill
