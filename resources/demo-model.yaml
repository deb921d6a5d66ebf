# The demo on a real model, which `tackroom demo --model` names. It is small, so that a laptop ends it in minutes.
tasks: starter:demo
select: { domains: [bugs], perDomain: 3 }
arms: [base, harness2]
models: { solver: demo/scripted }
sandbox: { type: embedded }
limits: { turns: 6 }
