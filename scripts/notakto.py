"""Find and prove the misère quotient of Notakto on 3×3 boards, and write data/nim/quotient.json.

python -m scripts.notakto
"""

import json
from pathlib import Path

from kb.nim.quotient import derive

_FILE = Path(__file__).parent.parent / "data" / "nim" / "quotient.json"

if __name__ == "__main__":
    _FILE.write_text(json.dumps(derive(), indent=1) + "\n", encoding="utf-8", newline="\n")
