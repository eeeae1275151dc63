"""Platform validation: manifests, evidence, the audit, its report, the run and `init`."""
