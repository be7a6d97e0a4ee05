check50: true
