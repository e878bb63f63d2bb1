//! Each rule's page and metadata, from `rules/pages/`.
