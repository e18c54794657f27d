"""The corpuscope command. Only `commands` imports anything slow."""
