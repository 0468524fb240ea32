from generators.files import GENERATED, ROOT

for name, generate in GENERATED.items():
    (ROOT / name).write_text(generate(), "utf-8", newline="\n")
    print(name)
