"""Going over what was played: audits and what-ifs."""
