// The languages that a question can be copied in.

export const LANGUAGES = {
  command: { title: "Command", file: "question.sh", help: "For a POSIX shell, with gridturn on its PATH." },
  python: { title: "Python", file: "question.py", help: "For Python with the gridturn package." },
  javascript: { title: "JavaScript", file: "question.mjs", help: "A module for Node with the gridturn package." },
} as const;

export type Language = keyof typeof LANGUAGES;
