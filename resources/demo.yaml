# The demo. Its model is a script that Tackroom serves itself; everything else is real.
name: Demo
tasks: starter
select: { domains: [accounting], perDomain: 3 }
arms: [base, harness2]
k: 2
models: { solver: demo/scripted }
sandbox: { type: embedded }
